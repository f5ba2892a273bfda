"""One small FAQ in each format, and the makings of others."""

import io

import docx

FAQ = [
    "Delivery: Orders arrive within 3 to 5 working days.",
    "Can I change my address? Yes, until the parcel has left Señor Muñoz’s warehouse.",
    "Payment: We accept: Visa; Mastercard; PayPal.",
]
TEXT = """Delivery
Orders arrive within 3 to 5 working days.

Q: Can I change my address?
A: Yes, until the parcel has left
Señor Muñoz’s warehouse.

Payment
We accept:
- Visa
- Mastercard
- PayPal
"""
MARKDOWN = """---
title: FAQ
---
# Acme FAQ
<!-- Ask legal. -->
## Delivery
Orders arrive within **3 to 5** [working days](https://example.com/days).

**Can I change my address?**
Yes, until the parcel has left
Señor Muñoz’s warehouse.

Payment
-------
We accept:
* Visa
* Mastercard
* PayPal
"""


def saved(document):
    buffer = io.BytesIO()
    document.save(buffer)
    return buffer.getvalue()


def word():
    document = docx.Document()
    document.add_heading("Acme FAQ", 0)
    document.add_heading("Delivery", 1)
    document.add_paragraph("Orders arrive within 3 to 5 working days.")
    document.add_heading("Can I change my address?", 2)
    document.add_paragraph("Yes, until the parcel has left Señor Muñoz’s warehouse.")
    document.add_heading("Payment", 1)
    document.add_paragraph("We accept:")
    for card in ("Visa", "Mastercard", "PayPal"):
        document.add_paragraph(card, "List Bullet")
    return saved(document)


def pdf(*pages, encrypted=False):
    """A page is its text, or None for a picture."""
    font = "<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>>>>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for text in pages:
        if text is None:
            drawing = "600 0 0 800 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI"
        else:
            drawing = (
                "BT /F 11 Tf 14 TL 50 780 Td " + "".join(f"({line}) ' " for line in text.splitlines()) + "ET"
            )
        page = f"/MediaBox[0 0 600 800]/Resources{font}/Contents {len(objects) + 2} 0 R"
        objects += [
            f"<</Type/Page/Parent 2 0 R{page}>>",
            f"<</Length {len(drawing)}>>stream\n{drawing}\nendstream",
        ]
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    lock = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>" if encrypted else ""
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{lock}>>\n%%EOF".encode("cp1252")
