"""A hosted atlas on the Johns Hopkins archive: bytes per visit, requests a second, and a crowd of readers."""

import http.client
import json
import random
import sys
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import plotly.express as px
from dash import Dash, Input, Output, dcc, html
from playwright.sync_api import BrowserContext
from running import COMMAND, chromium, serving, wait_until_idle
from timing import print_table

from waveatlas.analytics import analyze, load
from waveatlas.components.server.run import THREADS

LOAD_SECONDS, CLIENTS = 10, 8
CROWD, CROWD_SECONDS, ARRIVAL_SECONDS, THINKING = 100, 60, 15, (1, 5)
FLOOD = 40
_TIMES = ["Requests", "Number", "Errors", "Median", "95th percentile", "Slowest"]
_VISITS = ("/", "/?place=ESP")
_DATES = pd.date_range("2020-04-01", "2023-03-01").strftime("%Y-%m-%d").tolist()
_FIGURES = ("map", "groups", "history", "nearest", "outlook")


@dataclass(frozen=True)
class Request:
    path: str
    body: str | None = None

    def showing(self, params: dict[str, str]) -> "Request":
        """The same callback, for another view."""
        body = json.loads(self.body or "")
        body["inputs"][0]["value"]["params"] = params
        return replace(self, body=json.dumps(body))

    @property
    def trigger(self) -> str:
        return str(json.loads(self.body)["inputs"][0]["id"]) if self.body else ""


def ordinary_app(data: str) -> Any:
    """The first page as Dash apps are usually written: a callback that draws with plotly.express.

    It has the same finished analysis, and is spared the text, the tree's close-up, the outlook's bands and compression.
    """
    analysis = analyze(load(data))
    table, dataset = analysis.to_frame(), analysis.curves.dataset
    table["group"] = table["group"].astype(str)
    curves = pd.DataFrame(analysis.curves.smooth.T, index=dataset.dates, columns=dataset.places["name"])
    app = Dash(__name__)
    app.layout = html.Div([dcc.Store(id="view"), *(dcc.Graph(id=name) for name in _FIGURES)])

    @app.callback([Output(name, "figure") for name in _FIGURES], Input("view", "data"))
    def draw(state: dict[str, Any]) -> list[Any]:
        params = state["params"]
        rows = table[table["window"] == np.searchsorted(analysis.ends, np.datetime64(params["date"]), side="right")]
        window = curves.loc[rows["start"].min() : rows["end"].max()]
        figures = [
            px.choropleth(rows, locations="code", color="group", hover_name="place", hover_data=["rate"]),
            px.line(window[rows["place"][rows["is_medoid"].fillna(False)]]),
        ]
        if "place" not in params:
            return [*figures, {}, {}, {}]
        name = rows["place"][rows["code"] == params["place"]].iloc[0]
        nearest = window.sub(window[name], axis=0).abs().sum().nsmallest(2).index
        recent = curves.loc[: window.index[-1], name].tail(84)
        return [*figures, px.line(curves[name]), px.line(window[nearest]), px.line(recent)]

    return app.server


def visit(profile: BrowserContext, address: str, then: str = "") -> tuple[int, list[Request]]:
    """The bytes that a visit receives, with headers, and its requests. With `then`, only that script's."""
    page, sizes, requests = profile.new_page(), [], []
    network = profile.new_cdp_session(page)
    network.send("Network.enable")
    network.on("Network.loadingFinished", lambda event: sizes.append(event["encodedDataLength"]))

    def note(sent: Any) -> None:
        if (url := urlsplit(sent.url)).scheme == "http":
            requests.append(Request(url._replace(scheme="", netloc="").geturl(), sent.post_data))

    page.on("request", note)
    page.goto(address)
    page.locator("#map .choroplethlocation").first.wait_for(state="attached")
    page.wait_for_timeout(2000)
    if then:
        sizes.clear()
        requests.clear()
        page.evaluate(then)
        page.wait_for_timeout(2000)
    page.close()
    return sum(sizes), requests


def send(connection: http.client.HTTPConnection, request: Request) -> tuple[float, bool]:
    """Seconds until the whole answer has arrived, and whether it is a good one."""
    headers = {"Accept-Encoding": "gzip, deflate, br, zstd", "Content-Type": "application/json"}
    start = time.perf_counter()
    try:
        connection.request("POST" if request.body else "GET", request.path, request.body, headers)
        response = connection.getresponse()
        content = response.read()
    except (OSError, http.client.HTTPException):
        connection.close()
        return time.perf_counter() - start, False
    # A page that is refused or still pending answers 200 too, but with no chart, in a few hundred bytes.
    drawn = request.trigger != "view" or len(content) > 1000
    return time.perf_counter() - start, response.status == 200 and drawn


def connect(address: str) -> "closing[http.client.HTTPConnection]":
    return closing(http.client.HTTPConnection(urlsplit(address).netloc, timeout=60))


def per_second(address: str, request: Request, view: Callable[[random.Random], dict[str, str]]) -> float:
    def client(seed: int, seconds: float) -> int:
        chance, answered, end = random.Random(seed), 0, time.perf_counter() + seconds
        with connect(address) as connection:
            while time.perf_counter() < end:
                if not send(connection, request.showing(view(chance)))[1]:
                    raise RuntimeError(f"{address} did not draw a view")
                connection.close()  # So that neither worker is left with most of the clients.
                answered += 1
        return answered

    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS), [2] * CLIENTS))  # to warm up
        start = time.perf_counter()
        return sum(pool.map(client, range(CLIENTS, 2 * CLIENTS), [LOAD_SECONDS] * CLIENTS)) / (
            time.perf_counter() - start
        )


def crowd(address: str, arrival: list[Request], choice: list[Request], places: list[str]) -> list[list[str]]:
    """Each reader arrives with an empty cache, then keeps choosing another country or another date."""
    end = time.perf_counter() + CROWD_SECONDS

    def reader(seed: int) -> list[tuple[bool, float, bool]]:
        chance = random.Random(seed)
        time.sleep(seed / CROWD * ARRIVAL_SECONDS)
        with connect(address) as connection:
            answers = [(bool(request.body), *send(connection, request)) for request in arrival]
            params = {"place": "ESP"}
            while time.perf_counter() + (pause := chance.uniform(*THINKING)) < end:
                time.sleep(pause)
                new_place = chance.random() < 0.5
                params |= {"place": chance.choice(places)} if new_place else {"date": chance.choice(_DATES)}
                requests = [request for request in choice if new_place or request.trigger == "view"]
                answers += [(True, *send(connection, request.showing(params))) for request in requests]
        return answers

    with ThreadPoolExecutor(CROWD) as pool:
        answers = [answer for own in pool.map(reader, range(CROWD)) for answer in own]
    return [
        summary("All", [answer[1:] for answer in answers]),
        summary("Callbacks alone", [answer[1:] for answer in answers if answer[0]]),
    ]


def during_a_flood(address: str, draw: Request) -> list[list[str]]:
    """One reader's cached page, alone and then while visitors keep asking for settings that nobody has used."""
    over = threading.Event()

    def visitor(seed: int) -> None:
        with connect(address) as connection:
            while not over.wait(0.4):
                if send(connection, draw.showing({"window": str(22 + seed), "step": str(1 + seed % 7)}))[1]:
                    seed += FLOOD

    def read(name: str) -> list[str]:
        answers, end = [], time.perf_counter() + LOAD_SECONDS
        while time.perf_counter() < end:
            time.sleep(0.1)
            with connect(address) as connection:
                answers.append(send(connection, draw))
        return summary(name, answers)

    rows = [read("Alone")]
    with ThreadPoolExecutor(FLOOD) as pool:
        visitors = pool.map(visitor, range(FLOOD))
        rows.append(read(f"While {FLOOD} visitors ask for new analyses"))
        over.set()
        list(visitors)
    return rows


def summary(name: str, answers: list[tuple[float, bool]]) -> list[str]:
    times = np.quantile([seconds * 1000 for seconds, _ in answers], [0.5, 0.95, 1])
    return [name, f"{len(answers):,}", str(sum(not good for _, good in answers)), *(f"{each:,.0f}" for each in times)]


def report(public: Path) -> None:
    data = public / "jhu"
    places = [code for code in load(data).places["code"] if code]
    views: dict[str, Callable[[random.Random], dict[str, str]]] = {
        "A random date": lambda chance: {"date": chance.choice(_DATES)},
        "A random date and country": lambda chance: {"date": chance.choice(_DATES), "place": chance.choice(places)},
    }
    with serving(COMMAND, "serve", "--port", 0, "--workers", 2, "--data", data) as address:
        wait_until_idle(data)
        with chromium() as browser:
            rows = []
            for path in _VISITS:
                profile = browser.new_context(viewport={"width": 1400, "height": 900})
                (cold, arrival), (again, _) = visit(profile, address + path), visit(profile, address + path)
                rows.append([f"`{path}`", f"{cold / 1000:,.0f}", f"{again / 1000:,.0f}"])
            _, choice = visit(profile, address, "WaveAtlas.go({place: 'KEN'})")
        print_table("Transfer, kB", ["Page", "Cold visit", "Repeat visit"], rows)

        choice = [request for request in choice if request.trigger in ("request", "view")]
        draw = next(request for request in choice if request.trigger == "view")
        outputs = [{"id": name, "property": "figure"} for name in _FIGURES]
        output = "..{}..".format("...".join(f"{name}.figure" for name in _FIGURES))
        inputs = json.loads(draw.body or "")["inputs"]
        plain = replace(draw, body=json.dumps({"output": output, "outputs": outputs, "inputs": inputs}))
        gunicorn = ("gunicorn", "--bind", "127.0.0.1:0", "--workers", 2, "--threads", THREADS, "--preload")
        with serving(sys.executable, "-m", *gunicorn, f"hosting:ordinary_app({str(data)!r})") as ordinary:
            rates = {
                name: (per_second(ordinary, plain, view), per_second(address, draw, view))
                for name, view in views.items()
            }
        print_table(
            "Requests a second, two workers",
            ["View", "plotly.express", "Wave Atlas"],
            ([name, f"{usual:,.1f}", f"{own:,.0f} ({own / usual:.1f}×)"] for name, (usual, own) in rates.items()),
        )
        print_table(f"{CROWD} readers for {CROWD_SECONDS} s, ms", _TIMES, crowd(address, arrival, choice, places))
        print_table("A cached page with a country chosen, ms", _TIMES, during_a_flood(address, draw))
