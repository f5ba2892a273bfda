"""How names, addresses, phone numbers and codes are stored, checked and compared."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flows.spec.code_shape import shape_of
from flows.spec.fields import Field
from flows.spec.patterns import compile_pattern
from flows.spec.sounds_like import sounds_like


@pytest.mark.parametrize(
    ("keys", "given", "stored"),
    [
        ({"type": "name"}, " maya  de la o'neil. ", "Maya de la O'Neil"),
        ({"type": "name"}, "JO MCDONALD-LEE", "Jo McDonald-Lee"),
        ({"type": "name"}, "room 12", None),
        ({"type": "email"}, "Maya_Ortiz@Example.com", "maya_ortiz@example.com"),
        ({"type": "email"}, "maya@example", None),
        ({"type": "phone"}, "020 7946 0000", "+442079460000"),
        ({"type": "phone"}, "+1 (202) 555-0142", "+12025550142"),
        ({"type": "phone"}, "7946", None),
        ({"type": "code"}, "ab 12-3", "AB12-3"),
        ({"type": "code"}, 42, "42"),
        ({"type": "code"}, "****1111", None),
        ({"type": "code", "pattern": r"[A-Z]{2}-\d{4}"}, "ab 1234", "AB-1234"),
        ({"type": "code", "pattern": r"[A-Z]{2}-\d{4}"}, "AB-12345", None),
        ({"type": "code", "pattern": r"^#\d{3,4}/\d\d$"}, "123-45", "#123/45"),
        ({"type": "code", "pattern": r"[A-Z]\d \d[A-Z]{2}"}, "m1 1aa", "M11AA"),
        ({"type": "money"}, 12.0, 12),
    ],
)
def test_a_value_is_stored_in_one_form_whoever_read_it(keys, given, stored):
    field = Field(name="a", **keys)
    assert field.accept(given, "GB") == field.accept(stored, "GB") == stored


ATOMS = st.sampled_from(["A", "b", r"\d", "[A1]", "[^A]", ".", "[[:alpha:]]", r"\pL", r"\QA1\E", r"\x41"])
PATTERNS = st.recursive(
    ATOMS,
    lambda inner: (
        st.tuples(inner, inner).map("".join)
        | st.tuples(inner, inner).map(lambda pair: "({}|{})".format(*pair))
        | st.tuples(inner, st.sampled_from(["*", "+?", "?", "{2}", "{1,3}", "{2,}"])).map(
            lambda pair: "(?:{}){}".format(*pair)
        )
    ),
    max_leaves=5,
)


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(PATTERNS, st.text("AB1", max_size=4))
def test_a_shape_takes_what_its_pattern_matches(pattern, code):
    shape = shape_of(pattern)
    assert shape.can_end(shape.past(shape.start, code)) == bool(compile_pattern(pattern).fullmatch(code))


@pytest.mark.parametrize(
    ("known", "passes", "fails"),
    [
        ("Geoffrey Jackson", "Jeffrey Jackson|yes, this is Mr Jeffrey Jaxon|Geoffrey Alan Jackson",
         "Carol Jackson|Jackson|Geoffrey|Geoffrey Johnson|Geoffrey Jackson's wife|"),
        ("John Smith", "Jon Smyth", "Jane Smith|Joan Smith|June Smith|Sean Smith|Don Smith"),
        ("Paul Reid", "Paul Reed", "Paula Reid|Pauline Reid"),
        ("Daniel Lee", "Daniel Leigh", "Danielle Lee|Daniela Lee"),
        ("Mary Brooks", "Mary Brookes", "Gary Brooks|Mark Brooks|Harry Brooks"),
        ("Carl Day", "Karl Day", "Carol Day|Carla Day"),
        ("Jack Jackson", "Jack Jackson", "Jackson|Jack|Jake Jackson"),
        ("McDonald, Catherine A., Jr.", "Kathryn MacDonald|Katherine Mac Donald", "McDonald"),
        ("José Núñez", "Jose Nunez", "Josefa Nunez"),
        ("Rahul Sharma", "राहुल शर्मा|राहुल शर्मा जी", "रोहित शर्मा|शर्मा"),
        ("प्रिया सिंह", "प्रिया सिंह", "पूजा सिंह"),
        ("", "", "Jackson"),
    ],
)  # fmt: skip
def test_a_name_passes_by_its_sound_and_a_relatives_does_not(known, passes, fails):
    heard = [*filter(None, passes.split("|")), *fails.split("|")]
    assert [name for name in heard if sounds_like(name, known)] == list(filter(None, passes.split("|")))


def test_in_spanish_the_first_of_two_surnames_is_enough():
    assert sounds_like("María García", "María García López", "es")
    assert not sounds_like("John Michael", "John Michael Smith", "en")
