import re

from django.contrib.auth.models import User

from flows.models import Membership


def test_a_users_page_that_was_left_open_does_not_give_a_role_back(admin_client, workspace):
    user = User.objects.create_user("bo", is_staff=True)
    member = Membership.objects.create(workspace=workspace, user=user, roles=["admin"])
    url = f"/admin/auth/user/{user.pk}/change/"
    roles = {"id": member.pk, "user": user.pk, "workspace": workspace.pk, "roles": "admin"}
    form = {
        "username": "bo",
        "first_name": "Bo",
        "memberships-TOTAL_FORMS": 1,
        "memberships-INITIAL_FORMS": 1,
    }
    form |= {f"memberships-0-{name}": value for name, value in roles.items()}

    def save(page):
        return admin_client.post(
            url, form | {"shown": re.search(r'name="shown" value="(\w+)"', page.text)[1]}
        )

    opened = admin_client.get(url)
    Membership.objects.filter(pk=member.pk).update(roles=["viewer"])
    refused = save(opened)
    assert "changed after you opened this page" in refused.text
    assert user.memberships.get().roles == ["viewer"]

    assert save(refused).status_code == 302
    assert user.memberships.get().roles == ["admin"]

    user.memberships.all().delete()
    assert "has since been removed" in save(save(opened)).text
    assert not user.memberships.exists()
