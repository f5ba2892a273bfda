"""Submitting a page's form as a browser would."""

from html.parser import HTMLParser


class Values(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.values, self.select, self.textarea = {}, None, None
        self.feed(html[html.index('class="cp-form"') :])

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        name, kind = given.get("name"), given.get("type")
        if tag == "input" and name and kind != "file" and (kind != "checkbox" or "checked" in given):
            self.values.setdefault(name, []).append(given.get("value", "on" if kind == "checkbox" else ""))
        elif tag in ("select", "textarea"):
            self.values.setdefault(name, []).append(None if tag == "select" else "")
            setattr(self, tag, self.values[name])
        elif tag == "option" and (self.select[-1] is None or "selected" in given):
            self.select[-1] = given["value"]

    def handle_data(self, data):
        if self.textarea:
            self.textarea[-1], self.textarea = data.removeprefix("\n").replace("\n", "\r\n"), None


def shown(client, url):
    return Values(client.get(url).text).values


def submit(client, url, changes=None):
    return client.post(url, shown(client, url) | (changes or {}))
