from django import template

from calls import outcomes

register = template.Library()
register.filter("named", outcomes.named)
