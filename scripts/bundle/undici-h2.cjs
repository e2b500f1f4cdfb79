// Goes into the bundle in place of undici's HTTP/2 client, so that node:http2 and node:tls load only when they are used.
module.exports = (client, socket) => require('undici/lib/dispatcher/client-h2.js')(client, socket);
