from lxml import html


def texts(page, xpath):
    """What a reader sees in each matching element of a response, or of a piece of HTML."""
    found = html.fromstring(page if isinstance(page, str) else page.text).xpath(xpath)
    return [" ".join(element.text_content().split()) for element in found]


def having(name):
    return f"//*[contains(concat(' ', @class, ' '), ' {name} ')]"
