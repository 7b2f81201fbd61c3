from .parts import Page

PAGE = Page("network", "Network", list, (), lambda view: {})
