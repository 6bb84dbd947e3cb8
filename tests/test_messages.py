import pytest

from tests.messages import mentions

SAID = "Stopped at line 12 of `odds`: it used more than 0.3 s, and 45 MB."


@pytest.mark.parametrize("subject", ["stop", "line 12", "`odds`", "0.3 s", ("45 MB", "odds")])
def test_a_subject_is_found_in_any_case_and_order(subject):
    assert mentions(SAID, subject)


@pytest.mark.parametrize("subject", ["top", "line 1", "3 s", "0", "5 MB", ("odds", "memory")])
def test_part_of_another_word_or_number_is_not_the_subject(subject):
    assert not mentions(SAID, subject)
