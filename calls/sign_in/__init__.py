"""How staff get in: a password or OpenID Connect, a second factor, and an idle time-out."""
