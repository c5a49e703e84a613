import "./ui";
import { render } from "preact";
import { setSource } from "./api/client";
import { App } from "./app/App";
import { ServerApp } from "./app/ServerApp";
import { restoreTheme } from "./app/theme";
import { embeddedSource } from "./trial/embedded";

restoreTheme();
const file = embeddedSource();
if (file) setSource(file);
render(file ? <App /> : <ServerApp />, document.body);
