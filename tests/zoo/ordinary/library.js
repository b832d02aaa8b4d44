const assert = require("assert");
const crypto = require("crypto");
const fs = require("fs");
const os = require("os");
const util = require("util");
const zlib = require("zlib");
const { Worker } = require("worker_threads");

const depth = (n) => (n ? 1 + depth(n - 1) : 0);

async function main() {
  assert.strictEqual(depth(1e6), 1e6);
  assert((await fs.promises.readFile("bot.js")).length);
  assert((await util.promisify(zlib.gzip)(await util.promisify(crypto.randomBytes)(64))).length);
  const source = 'require("worker_threads").parentPort.postMessage(1)';
  const workers = [1, 2, 3, 4].map(() => new Worker(source, { eval: true }));
  await Promise.all(workers.map((worker) => new Promise((done) => worker.on("message", done))));
  await new Promise((done) => {
    const alive = setTimeout(() => {}, 30000);
    process.on("SIGUSR2", () => done(clearTimeout(alive))).kill(process.pid, "SIGUSR2");
  });
  assert(new WebAssembly.Memory({ initial: 16 }).buffer.byteLength);
  assert(Buffer.alloc(300 << 20).length);
  assert(os.totalmem() && os.hostname() && os.cpus() && os.loadavg() && os.getPriority() >= -20);
  assert(process.cpuUsage() && process.hrtime() && process.resourceUsage());
  assert(process.memoryUsage().heapUsed);
  assert(new Date().toLocaleString() && (1000).toLocaleString("en"));
  console.log("fine");
}

main().catch((error) => console.log(error));
