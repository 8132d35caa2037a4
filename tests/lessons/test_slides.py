import pytest

from tools import slides


def test_every_teaching_slide_is_cited_by_a_section():
    assert [slide for slide, sections in slides.coverage().items() if not sections] == []


def test_no_section_cites_a_slide_that_does_not_exist():
    real = {("k-NN", n) for n in range(3, 16)} | {("trees", n) for n in range(2, 23)}
    sections = [section for lesson in slides.lessons() for section in slides.sections(lesson)]
    assert set().union(*(section.slides for section in sections)) == real


def test_the_table_in_the_docs_is_current():
    assert slides.PAGE.read_text(encoding="utf-8") == slides.page(), "Run `make refresh`."


def test_a_citation_may_hold_ranges_lists_and_both_decks():
    expected = {("k-NN", 6), ("k-NN", 7), ("k-NN", 14), ("trees", 2)}
    assert slides.cited("k-NN 6 to 7, 14; trees 2") == expected


@pytest.mark.parametrize("citation", ["kNN 6", "trees 7-19", "trees"])
def test_a_citation_in_another_form_is_refused(citation):
    with pytest.raises(ValueError, match="Cite as in"):
        slides.cited(citation)
