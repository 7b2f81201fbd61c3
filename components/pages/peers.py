from .parts import Page

PAGE = Page("peers", "Peers", list, (), lambda view: {})
