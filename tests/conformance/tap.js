// A relay on the loopback interface that records one connection's bytes, both ways.
import { once } from 'node:events'
import { connect, createServer } from 'node:net'

/** Resolves to a socket that leads to `port`. `recording` gains `{ from, at, bytes }` for each read. */
export async function tapped (port, recording) {
  const relay = createServer({ noDelay: true }, client => {
    relay.close()
    const server = connect({ host: '127.0.0.1', port, noDelay: true })
    for (const [from, source, sink] of [['client', client, server], ['server', server, client]]) {
      source.on('data', bytes => recording.push({ from, at: performance.now(), bytes }))
      source.on('error', () => sink.end())
      source.pipe(sink)
    }
    client.on('close', () => server.resume())
  })
  await once(relay.listen(0, '127.0.0.1'), 'listening')
  return connect({ host: '127.0.0.1', port: relay.address().port, noDelay: true })
}
