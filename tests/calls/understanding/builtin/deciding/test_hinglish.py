import pytest

from calls.understanding.builtin.deciding.reply import readable


@pytest.mark.parametrize(
    ("typed", "read"),
    [
        ("mujhe paise wapas chahiye", "मुझे पैसे वापस चाहिए"),
        ("Mera order kab aayega?", "मेरा order कब आएगा?"),
        ("theek hai, boliye", "ठीक है, बोलिए"),
        ("thik hai", "ठीक है"),
    ],
)
def test_hindi_in_latin_letters_is_read_in_devanagari(typed, read):
    assert readable(typed) == read


@pytest.mark.parametrize("text", ["the main band is at the bar", "han perdido mi maleta", "ठीक है"])
def test_other_text_is_left_alone(text):
    assert readable(text) == text
