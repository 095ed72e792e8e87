"""Open a report in headless Chromium, and ask the page a question."""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

_FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-dev-shm-usage",  # a container's /dev/shm can be too small for the figures
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    *["--no-sandbox"] * (hasattr(os, "geteuid") and os.geteuid() == 0),
]
_BEFORE = """<script>
const problems = [];
addEventListener("error", (event) => problems.push(event.message ?? "did not load"), true);
addEventListener("securitypolicyviolation", (event) => problems.push(event.blockedURI));
</script>"""
_AFTER = """<script>addEventListener("load", () => {
  const answer = JSON.stringify({ problems, ...(() => { %s })() });
  document.body.textContent = answer;
});</script>"""


def ask(page, script, folder):
    """What the script returns once the page has loaded, with the page's `problems`."""
    browser = os.environ.get("CHROMIUM") or shutil.which("chromium")
    if browser is None:
        pytest.skip("Chromium is not on the PATH, and CHROMIUM is not set.")
    probed = folder / "probed.html"
    text = page.replace("<title>", _BEFORE + "<title>", 1).replace(
        "</body>", _AFTER % script + "</body>"
    )
    probed.write_text(text, encoding="utf-8")
    command = [
        browser,
        *_FLAGS,
        f"--user-data-dir={folder / 'profile'}",
        "--dump-dom",
        probed.as_uri(),
    ]
    dom = subprocess.run(
        command, capture_output=True, encoding="utf-8", timeout=300, check=True
    ).stdout
    return json.loads(html.unescape(re.search("<body>(.*)</body>", dom, re.DOTALL)[1]))
