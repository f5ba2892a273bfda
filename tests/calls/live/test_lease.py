from calls.lifecycle.transitions import create_call
from calls.live import inbox
from calls.live.lease import HeldCall, renew_all
from calls.models import Call
from flows.engine.inputs import HungUp


def test_leases_renewed_together_leave_out_one_that_was_lost_and_point_at_new_mail(make_agent):
    version = make_agent().published
    quiet, lost, written_to = leases = [HeldCall.claim(create_call(version, "web").pk) for _ in range(3)]
    before = dict(Call.objects.values_list("pk", "lease_until"))
    Call.objects.filter(pk=lost.call.pk).update(owner="another server")
    inbox.put(written_to.call.pk, HungUp())

    assert renew_all(leases) == [True, False, False]
    renewed = {pk for pk, until in Call.objects.values_list("pk", "lease_until") if until > before[pk]}
    assert renewed == {quiet.call.pk, written_to.call.pk}


def test_a_call_that_was_let_go_of_stays_free_for_the_next_server(make_agent):
    lease = HeldCall.claim(create_call(make_agent().published, "web").pk)
    lease.abandon()
    assert renew_all([lease]) == [False]
    assert HeldCall.claim(lease.call.pk)
