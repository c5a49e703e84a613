import "./ui";
import { render } from "preact";
import { setSource } from "./api/client";
import { serverSource } from "./api/source";
import { App } from "./app/App";
import { SessionContext } from "./app/session";
import { restoreTheme } from "./app/theme";

restoreTheme();
setSource(serverSource(() => undefined));
render(
  <SessionContext.Provider value={{ project: "default", role: "admin", key: null, owns_server: true }}>
    <App />
  </SessionContext.Provider>,
  document.body,
);
