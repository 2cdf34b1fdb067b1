// Runs the real binary: a server in a scratch folder, and toolkit commands against it.
import { execFile, spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { promisify } from 'node:util'

const binary = process.env.TINORE_BIN
if (!binary) throw new Error('set TINORE_BIN to the tinore binary, or run `cargo xtask test`')

export const SEED = '0xA103DE6C'

export async function tinore (...args) {
  const { stdout } = await promisify(execFile)(binary, args.flat().map(String), { maxBuffer: 1 << 28 })
  return stdout
}

export class World {
  folder = mkdtempSync(join(tmpdir(), 'tinore-'))
  path = join(this.folder, 'world')
  log = ''

  constructor (t) {
    t.after(async () => {
      await this.stop('SIGKILL')
      rmSync(this.folder, { recursive: true })
    })
  }

  static async serving (t, ...options) {
    const world = new World(t)
    await world.serve('--seed', SEED, '--generator', 'bareiron', ...options)
    return world
  }

  serve (...options) {
    return this.serveAsSet(...options.includes('--view-distance') ? [] : ['--view-distance', '3'], ...options)
  }

  /** With the world's own view distance, which can then be changed while it runs. */
  async serveAsSet (...options) {
    const addresses = ['--bind', '127.0.0.1:0', '--admin', '127.0.0.1:0']
    await this.start(spawn(binary, ['serve', this.path, '--headless', ...addresses, ...options]))
  }

  /** Waits until the process names its game port. */
  async start (server) {
    this.server = server
    this.log = ''
    this.port = await new Promise((resolve, reject) => {
      const listen = text => {
        this.log += text
        const port = /Game: 127\.0\.0\.1:(\d+)\D/.exec(this.log)?.[1]
        if (port) resolve(Number(port))
      }
      this.server.stdout.setEncoding('utf8').on('data', listen)
      this.server.stderr.setEncoding('utf8').on('data', listen)
      this.server.on('close', () => reject(new Error(`the server ended: ${this.log}`)))
    })
  }

  /** Resolves to the exit status. */
  async stop (signal = 'SIGTERM') {
    const server = this.server
    this.server = undefined
    if (server?.exitCode !== null) return server?.exitCode
    server.kill(signal)
    return (await once(server, 'close'))[0]
  }

  run (...args) {
    return tinore(...args, '-t', this.path)
  }

  async json (...args) {
    return JSON.parse(await this.run(...args, '--json'))
  }

  /** The rows of `changes list`, without the header. */
  async changes () {
    return (await this.run('changes', 'list', '--format', 'csv')).trimEnd().split('\n').slice(1)
  }
}
