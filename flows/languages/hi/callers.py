from flows.languages.parts.callers import CallerWords

CALLERS = CallerWords(
    opens="नमस्ते?",
    goes_on="ठीक है।",
    gives_up="मुझे नहीं पता।",
    person="मुझे किसी इंसान से बात करनी है।",
    not_now="मैं अभी बात नहीं कर सकता।",
    opt_out="मुझे कॉल करना बंद करो।",
    corrects="नहीं, {what} गलत है।",
    rewrites=(
        (r"^(?:आप|कॉलर|ग्राहक) ?को ", "मुझे "),
        (r"^(?:आप|कॉलर|ग्राहक) (.*)(?:ते हैं|ता है)।?$", r"मैं \1ता हूँ"),
    ),
)
