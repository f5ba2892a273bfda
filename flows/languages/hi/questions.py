from flows.languages.parts.questions import QuestionWords

QUESTIONS = QuestionWords(
    go_ahead="(?:बुक|कन्फ़र्म|कन्फर्म|पक्का|पक्की|रद्द|कैंसल) कर(?: दूँ| दूं| दें|ूँ|ूं|ें|ना चाह|वाना चाह)"
    "|आगे बढ़|अभी बात कर सकत|मिनट हैं|से बात (?:हो|कर) रह|(?:यह|ये|सब) सही है"
    r"|\b(?:book|confirm|cancel) kar(?: d[ou]o?n?|u|o?on|ein|en|na chah)",
    open=r"(?<!\S)(?:कब|कौन|कितन[ाीे]|किस|कहाँ|कहां|kab|kaun|kitn[aie])(?![^\s?])",
)
