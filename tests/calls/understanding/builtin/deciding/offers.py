from flows.engine.effects import Offer


def offer(id, condition, examples=(), **traits):
    return Offer(id=id, to=id, name=id, condition=condition, examples=examples, **traits)
