"""Values that are said a character at a time: codes, phone numbers, e-mail addresses and spelled names."""
