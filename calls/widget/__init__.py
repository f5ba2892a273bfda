"""An agent on any listed web page, with one script tag and no server of the page's own."""
