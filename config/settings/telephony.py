"""Phone calls."""

INSTALLED_APPS = ["calls.phone"]

# Each kind of carrier, and its `integrations.telephony.base.Driver`.
CALLPATH_CARRIERS = {
    "twilio": "integrations.telephony.twilio.driver.Twilio",
    "asterisk": "integrations.telephony.asterisk.driver.Asterisk",
    "rehearsal": "calls.phone.rehearsal.driver.Rehearsal",
}

CALLPATH_ON_STARTUP = ["calls.phone.rehearsal.stage.use_this_loop"]
