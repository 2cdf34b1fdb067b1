// The server keeps every rule in every version, and every rule can fail.
import assert from 'node:assert/strict'
import { readFileSync, readdirSync } from 'node:fs'
import { test } from 'node:test'
import { RULE_NAMES, check } from './check.js'
import { Copy } from './copy.js'
import { SPOILERS } from './spoilers.js'
import { tour } from './tour.js'
import { VERSIONS } from './versions.js'

const SOURCE = new URL('../../server-core/src/', import.meta.url)
/** These have no variant of `Clientbound`: they are alike in all versions, or generated whole. */
const WITHOUT_VARIANT = ['status server_info', 'status ping', 'login disconnect', 'login compress', 'login success', 'configuration registry_data', 'configuration tags']

/** Packet ids come only from the generated table, through a variant of `Clientbound`. */
function kindsThatCanBeSent () {
  const files = readdirSync(SOURCE, { recursive: true }).filter(file => file.endsWith('.rs'))
  const uses = files.flatMap(file => [...readFileSync(new URL(file, SOURCE), 'utf8').matchAll(/\bClientbound::(Config)?(\w+)/g)])
  const kinds = uses.map(([, isConfig, name]) => `${isConfig ? 'configuration' : 'play'} ${name.replace(/\B[A-Z]/g, '_$&').toLowerCase()}`)
  return [...new Set([...kinds, ...WITHOUT_VARIANT])].sort()
}

test('the checker knows every protocol that the server has tables for', () => {
  const tables = readdirSync(new URL('wire/generated', SOURCE)).flatMap(file => /^v(\d+)\.rs$/.exec(file)?.[1] ?? [])
  assert.deepEqual(tables.map(Number).sort(), VERSIONS.map(version => version.protocol))
})

test('every rule has a recording that breaks it', () => {
  assert.deepEqual([...new Set(SPOILERS.map(([rule]) => rule))].sort(), RULE_NAMES.toSorted())
})

test('a tour of the server', async t => {
  const parties = await tour(t)
  const numbering = new Map()
  for (const party of parties) {
    const { version, acceptsPack } = party.player
    await t.test(`${version.protocol}, ${acceptsPack ? 'with' : 'without'} the core pack, gets every kind of packet and no rule is broken`, () => {
      const results = Object.values(party).map(visitor => check(visitor.recording))
      assert.deepEqual(results.flatMap(result => result.breach ?? []), [])
      assert.deepEqual([...new Set(results.flatMap(result => [...result.kinds]))].sort(), kindsThatCanBeSent())

      const { registries, hasCorePack } = results.at(-1).seen
      assert.equal(hasCorePack, acceptsPack)
      const ids = [...registries].map(([registry, entries]) => [registry, ...entries.keys()])
      assert.deepEqual(ids, numbering.get(version) ?? ids, 'the pack changes no ids')
      numbering.set(version, ids)
    })
  }

  const [withPack, withoutPack] = parties.slice(-2)
  const originals = Object.entries({ ...withoutPack, playerWithPack: withPack.player }).map(([role, visitor]) => [role, Copy.of(visitor)])
  for (const [rule, spoil, role = 'player'] of SPOILERS) {
    await t.test(`a spoiled recording breaks: ${rule}`, () => {
      const copy = Object.fromEntries(originals)[role].clone()
      spoil(copy)
      assert.equal(check(copy.recording).breach?.rule, rule)
    })
  }
})
