from django.contrib.auth.models import Permission

from tests.integrations.knowledge.files import FAQ, pdf, word

BASES = "/admin/knowledge/knowledgebase/"


def test_staff_add_files_watch_them_index_and_try_a_search(page, worker, tmp_path):
    (tmp_path / "faq.docx").write_bytes(word())
    (tmp_path / "scan.pdf").write_bytes(pdf(None))
    page.set_default_timeout(90_000)
    page.login()
    page.goto(f"{BASES}add/")
    page.fill("[name=name]", "Shop")
    page.click("[name=_save]")
    page.set_input_files("[name=files]", [tmp_path / "faq.docx", tmp_path / "scan.pdf"])
    page.click("text=Add files")
    page.wait_for_selector("#knowledge-files >> text=Ready")
    assert "scan.pdf wasn't added. This PDF is scanned" in page.inner_text("body")

    page.fill("#knowledge-search input", "when will it arrive?")
    page.press("#knowledge-search input", "Enter")
    answer = page.inner_text("#knowledge-found li")
    assert FAQ[0] in answer
    assert "ANSWERS IT" in answer


def test_staff_read_a_files_passages_and_remove_it(staff, base, faq):
    url = f"{BASES}{base.pk}/files/{faq.pk}/"
    assert FAQ[2] in staff.get(url).text
    assert "No files yet" in staff.post(f"{url}remove/", follow=True).text


def test_a_name_that_is_taken_is_an_error_on_the_form(staff, base):
    assert "already a knowledge base" in staff.post(f"{BASES}add/", {"name": "shop"}).text


def test_a_base_is_deleted_with_its_files(outsider, base, faq):
    base.workspace.members.add(outsider.user)
    assert "Shop" in outsider.staff.get(BASES).text
    outsider.staff.post(f"{BASES}{base.pk}/delete/", {"post": "yes"})
    assert not base.workspace.knowledge_bases.exists()


def test_pages_need_the_workspace_and_changes_the_permission(outsider, base, faq):
    url = f"{BASES}{base.pk}/"
    for route in ("files/", "search/?q=delivery", f"files/{faq.pk}/"):
        assert outsider.staff.get(url + route).status_code == 404
    base.workspace.members.add(outsider.user)
    outsider.user.user_permissions.set(Permission.objects.filter(codename="view_knowledgebase"))
    assert "faq.md" in outsider.staff.get(f"{url}change/").text
    for route in ("upload/", f"files/{faq.pk}/remove/", f"files/{faq.pk}/retry/"):
        assert outsider.staff.post(url + route).status_code == 403
