from flows.examples import shop

urlpatterns = shop.urlpatterns
