"""The report as a browser shows it."""

import pytest

import omicsprior as op
from tests.pl.awkward import FEATURE, PATHWAY, SETTING, VIEW, with_awkward_names
from tests.report.browser import ask

pytestmark = pytest.mark.xdist_group("browser")

TITLE = "</title><b>A & B</b>"
SCRIPT = """
const all = (selector, root = document) => Array.from(root.querySelectorAll(selector));
const heading = (block, name) => all("th", block).find((th) => th.textContent === name);
const column = (block, name) => all("tbody tr", block)
  .filter((row) => getComputedStyle(row).display !== "none")
  .map((row) => row.cells[heading(block, name).cellIndex].textContent);
const sorted = (block, name) => {
  heading(block, name).querySelector("button").click();
  return column(block, name);
};
const claims = document.querySelector("#claims .data");
const filtered = (words, name) => {
  const input = claims.querySelector("input");
  input.value = words;
  input.dispatchEvent(new Event("input"));
  return column(claims, name);
};
const loadings = all("#Factor2 .data").find((block) => heading(block, "Loading"));
return {
  title: document.title,
  text: document.querySelector("main").textContent,
  tags: all("main script, main u, main i, main s, main img:not(figure > img)").length,
  images: all("img").map((image) => image.naturalWidth),
  links: all("a").map((link) => Boolean(document.querySelector(link.getAttribute("href")))),
  fetched: performance.getEntriesByType("resource").map((entry) => entry.name),
  too_wide: document.documentElement.scrollWidth > innerWidth,
  rising: sorted(loadings, "Loading"),
  falling: sorted(loadings, "Loading"),
  by_text: sorted(claims, "Kind"),
  by_markup: filtered("<SCRIPT>document $\\\\nosuch{$", "Claim"),
  by_words: filtered("factor2 robust", "Factor"),
  count: claims.querySelector("output").value,
  by_nothing: filtered("no-such-word", "Claim"),
  cleared: filtered("", "Claim"),
};
"""


@pytest.fixture(scope="module")
def seen(complete, tmp_path_factory):
    folder = tmp_path_factory.mktemp("browser")
    path = op.report(
        with_awkward_names(complete), folder / "report.html", title=TITLE, by="treated"
    )
    return ask(path.read_text(encoding="utf-8"), SCRIPT, folder)


def test_it_opens_offline_with_every_figure_and_link(seen):
    assert seen["problems"] == seen["fetched"] == []
    assert len(seen["images"]) > 10
    assert all(seen["images"])
    assert all(seen["links"])
    assert not seen["too_wide"]


def test_markup_in_names_stays_text(seen):
    assert seen["title"] == TITLE
    assert seen["tags"] == 0
    assert all(name in seen["text"] for name in (TITLE, PATHWAY, FEATURE, SETTING, VIEW))


def test_numbers_sort_as_numbers_and_text_as_text(seen):
    rising = [float(text) for text in seen["rising"]]
    assert rising[0] < 0 < rising[-1]
    assert rising == sorted(rising)
    assert [float(text) for text in seen["falling"]] == rising[::-1]
    assert seen["by_text"] == sorted(seen["by_text"])


def test_filtering_keeps_the_rows_with_every_word(seen, complete):
    claims = op.get.claims(complete)
    expected = len(claims.query("factor == 'Factor2' and verdict == 'robust'"))
    assert seen["by_words"] == ["Factor2"] * expected != []
    assert seen["count"] == f"{expected} of {len(claims)} rows"
    assert seen["by_markup"]
    assert all(PATHWAY in text for text in seen["by_markup"])
    assert seen["by_nothing"] == []
    assert len(seen["cleared"]) == len(claims)
