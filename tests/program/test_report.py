"""Reports, as headless Chromium builds them."""

import subprocess
from html.parser import HTMLParser

import pytest
from running import DISC, gavel, save

HOSTILE = '</title></svg><script>document.title="ran"</script><img src=x>&lt;'
PROBLEM = DISC | {
    "name": HOSTILE,
    "description": HOSTILE,
    "minimize": "x + 2*y",
    "constraints": [{"name": HOSTILE, "expr": DISC["constraints"][0]}, DISC["constraints"][1]],
}


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.links, self.texts = [], [], []
        offline = ("--host-resolver-rules=MAP * ~NOTFOUND", "--disable-background-networking")
        browser = ("chromium", "--headless", "--no-sandbox", f"--user-data-dir={path}.profile")
        words = (*browser, *offline, "--dump-dom", path.as_uri())
        self.feed(subprocess.run(words, capture_output=True, text=True, timeout=120).stdout)

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.links += [value for name, value in attrs if name in ("src", "href")]

    def handle_data(self, data):
        self.texts.append(data)


@pytest.mark.parametrize(
    ("words", "pictures", "texts"),
    [
        (("solve",), 3, ["optimal", "bound"]),
        (("compare",), 1, ["cpu", "reference"]),
        (("sweep", "--grid", "a=0:2:9"), 1, ["infeasible"]),
        (("sweep", "--grid", "a=0:2:9", "--grid", "b=0:2:8"), 1, ["infeasible", "unknown"]),
    ],
)
def test_a_report_stands_alone_and_names_stay_text(tmp_path, words, pictures, texts):
    path = tmp_path / "report.html"
    assert gavel(words[0], save(tmp_path, PROBLEM), *words[1:], "--report", path).returncode == 0
    page = Page(path)
    assert page.tags.count("svg") >= pictures
    assert not {"script", "img", "link"} & set(page.tags)
    assert not page.links
    for text in (HOSTILE, *texts):
        assert text in " ".join(page.texts)


def test_only_a_report_is_replaced(tmp_path):
    problem, path = save(tmp_path, DISC), tmp_path / "report.html"
    assert [gavel("solve", problem, "--report", path).returncode for _ in range(2)] == [0, 0]
    path.write_text("<p>mine")
    assert gavel("solve", problem, "--report", path).returncode == 2
    assert path.read_text() == "<p>mine"
