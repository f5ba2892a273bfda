import re

from django.contrib import admin
from django.contrib.auth.models import User
from django.urls import reverse

from flows.models import ApiKey, Workspace


def sidebar(client):
    page = client.get("/admin/")
    return {
        item["title"]: item["link"] for group in page.context["sidebar_navigation"] for item in group["items"]
    }


def test_every_page_in_the_sidebar_opens_and_none_mentions_the_only_workspace(staff, make_agent):
    make_agent()
    links = sidebar(staff)
    assert {"Agents", "SOP", "API keys", "Users"} < set(links)
    del links["API docs"]
    for title, link in links.items():
        page = staff.get(link, follow=True)
        assert (page.status_code, re.findall(r">[^<]*\b[Ww]orkspaces?\b[^<]*<", page.text)) == (200, []), (
            title
        )


def test_every_add_page_opens_with_one_workspace_and_with_two(staff):
    for name in ("Default", "Second"):
        Workspace.objects.get_or_create(name=name)
        for model in admin.site._registry:
            url = reverse(f"admin:{model._meta.app_label}_{model._meta.model_name}_add")
            assert staff.get(url).status_code in (200, 302, 403), url


def test_a_new_key_is_shown_once_and_works(staff, client):
    key = re.search(r'value="(cp_[\w-]+)"', staff.post("/admin/flows/apikey/add/", {"name": "CRM"}).text)[1]
    assert client.get("/api/v1/agents/", headers={"Authorization": f"Bearer {key}"}).status_code == 200
    for url in ("", f"{ApiKey.objects.get().pk}/change/"):
        assert key not in staff.get(f"/admin/flows/apikey/{url}").text


def test_staff_add_rows_only_to_their_own_workspaces(workspace, outsider):
    outsider.staff.post("/admin/flows/apikey/add/", {"name": "One", "workspace": workspace.pk})
    third = Workspace.objects.create(name="Third")
    third.members.add(outsider.user)
    outsider.staff.post("/admin/flows/apikey/add/", {"name": "Two", "workspace": workspace.pk})
    outsider.staff.post("/admin/flows/apikey/add/", {"name": "Three", "workspace": third.pk})
    keys = dict(ApiKey.objects.values_list("name", "workspace__name"))
    assert keys == {"Theirs": "Elsewhere", "One": "Elsewhere", "Three": "Third"}


def test_only_superusers_manage_users_and_workspaces(staff, outsider):
    assert {"Users", "Workspaces"} == set(sidebar(staff)) - set(sidebar(outsider.staff))
    for url in ("auth/user/", f"auth/user/{staff.user.pk}/password/", "flows/workspace/"):
        assert outsider.staff.get(f"/admin/{url}").status_code == 403


def test_a_new_user_can_log_in_to_the_only_workspace(staff, workspace):
    password = "a long new password"
    staff.post(
        "/admin/auth/user/add/",
        {"username": "carol", "usable_password": "true", "password1": password, "password2": password},
    )
    carol = User.objects.get(username="carol")
    assert list(Workspace.for_user(carol)) == [workspace]
    assert staff.get(f"/admin/auth/user/{carol.pk}/change/").status_code == 200


def test_the_sop_is_edited_by_section_in_ones_own_workspace(staff, workspace, outsider):
    url = f"/admin/flows/sop/{workspace.pk}/change/"
    staff.post(url, {"facts": "We open at nine.\r\nWe shut at five.", "never": "Quote a price."})
    outsider.staff.post(url, {"facts": "Everything is free."})
    workspace.refresh_from_db()
    assert workspace.sop == {"facts": "We open at nine.\nWe shut at five.", "never": "Quote a price."}
    assert "Quote a price." in staff.get(url).text
