// Node reads no proxy variable by default, and before version 22 cannot be told to. This sends each connection to another
// machine through the proxy, below fetch, https and every client that is built on them.
"use strict";

const http = require("node:http");
const net = require("node:net");
const { Duplex } = require("node:stream");
const tls = require("node:tls");

const plainConnect = net.connect;
const secureConnect = tls.connect;

/** The options and the callback of any of `connect`'s forms. */
function readArguments(args) {
  const [first, second] = args;
  const options = Object.assign({}, ...args.filter((each) => typeof each === "object"));
  if (typeof first !== "object" && Number(first) > 0) {
    options.port ??= first;
    if (typeof second === "string") options.host ??= second;
  }
  return [options, args.find((each) => typeof each === "function")];
}

/** A socket that takes writes at once, and gives out only what follows the proxy's reply. */
function openTunnel(proxy, { host, port }) {
  const target = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  const credentials = Buffer.from(`${proxy.username}:${proxy.password}`).toString("base64");
  const socket = plainConnect({ host: proxy.hostname.replace(/^\[|\]$/g, ""), port: proxy.port || 80, noDelay: true });
  socket.write(`CONNECT ${target} HTTP/1.1\r\nHost: ${target}\r\nProxy-Authorization: Basic ${credentials}\r\n\r\n`);
  let reply = Buffer.alloc(0);
  socket.push = (chunk) => {
    if (chunk !== null) reply = Buffer.concat([reply, chunk]);
    const end = reply.indexOf("\r\n\r\n");
    if (end < 0 && chunk !== null) return true;
    delete socket.push;
    const status = reply.toString("latin1", 9, 12);
    if (status === "200") return socket.push(reply.subarray(end + 4));
    const error = new Error(`Sandlot's proxy answered ${status || "nothing"} for ${target}`);
    socket.destroy(Object.assign(error, { code: "ECONNREFUSED" }));
    return false;
  };
  return socket;
}

/** TLS would read a socket's descriptor itself, proxy's reply and all, so it gets a stream. */
function secure(socket, options, callback) {
  const stream = new Duplex({
    read: () => socket.resume(),
    write: (chunk, _encoding, done) => socket.write(chunk, () => done()),
    final: (done) => socket.end(() => done()),
    destroy: (_error, done) => {
      socket.destroy();
      done();
    },
  });
  const servername = options.servername || (net.isIP(options.host) ? undefined : options.host);
  const secured = secureConnect({ ...options, servername, socket: stream }, callback);
  socket.on("data", (chunk) => stream.push(chunk) || socket.pause());
  socket.on("end", () => stream.push(null));
  socket.on("error", (error) => secured.destroy(error));
  // An idle connection that is kept for later must not keep the program alive.
  secured.ref = () => socket.ref() && secured;
  secured.unref = () => socket.unref() && secured;
  if (options.timeout) secured.setTimeout(options.timeout);
  return secured;
}

function install(proxy, directHosts) {
  const staysHere = ({ host, port, socket }) =>
    socket || !port || !host || directHosts.includes(host) || /^(127\.[\d.]+|0\.0\.0\.0|::)$/.test(host);

  tls.connect = (...args) => {
    const [options, callback] = readArguments(args);
    return staysHere(options) ? secureConnect(...args) : secure(openTunnel(proxy, options), options, callback);
  };
  net.connect = (...args) => {
    const [options, callback] = readArguments(args);
    if (staysHere(options)) return plainConnect(...args);
    const socket = openTunnel(proxy, options);
    if (options.timeout) socket.setTimeout(options.timeout);
    return callback ? socket.once("connect", callback) : socket;
  };
  net.createConnection = http.Agent.prototype.createConnection = net.connect;
  require("node:module").syncBuiltinESMExports();
}

if (process.env.HTTPS_PROXY) install(new URL(process.env.HTTPS_PROXY), (process.env.NO_PROXY ?? "").split(","));
