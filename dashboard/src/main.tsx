import "./ui";
import { render } from "preact";
import { ServerApp } from "./app/ServerApp";
import { restoreTheme } from "./app/theme";

restoreTheme();
render(<ServerApp />, document.body);
