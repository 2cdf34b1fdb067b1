// Walks a mineflayer player with its ordinary controls, along a route that it can manage.
import assert from 'node:assert/strict'

const SIDES = [[1, 0], [-1, 0], [0, 1], [0, -1]]

export const flatDistance = (a, b) => Math.hypot(a.x - b.x, a.z - b.z)
const centre = cell => cell.offset(0.5, 0, 0.5)

/** The cells next to this one that a player gets to by a step, a jump, a swim or a harmless drop. */
function steps (bot, from) {
  const isOpen = at => bot.blockAt(at)?.boundingBox === 'empty'
  const isWater = at => bot.blockAt(at)?.name === 'water'
  return SIDES.flatMap(([dx, dz]) => {
    let to = from.offset(dx, 0, dz)
    if (!isOpen(to.offset(0, 1, 0))) return []
    if (!isOpen(to)) return isOpen(to.offset(0, 2, 0)) && isOpen(from.offset(0, 2, 0)) ? [to.offset(0, 1, 0)] : []
    while (!isWater(to) && isOpen(to.offset(0, -1, 0))) to = to.offset(0, -1, 0)
    return from.y - to.y <= 3 ? [to] : []
  })
}

/** The cells of a short way from `start` to `goal`, by A*, or else to the nearest cell that was found. */
function route (bot, start, goal) {
  const left = cell => Math.abs(cell.x - goal.x) + Math.abs(cell.y - goal.y) + Math.abs(cell.z - goal.z)
  const [open, seen] = [[[start]], new Set([String(start)])]
  let best = open[0]
  while (open.length > 0 && seen.size < 3000 && left(best.at(-1)) > 0) {
    const way = open.sort((a, b) => b.length + 2 * left(b.at(-1)) - a.length - 2 * left(a.at(-1))).pop()
    if (left(way.at(-1)) < left(best.at(-1))) best = way
    for (const cell of steps(bot, way.at(-1)).filter(cell => !seen.has(String(cell)))) {
      seen.add(String(cell))
      open.push([...way, cell])
    }
  }
  return best.slice(1)
}

async function stride (bot, towards, { sneak = false } = {}) {
  const { position, isCollidedHorizontally, isInWater } = bot.entity
  await bot.look(Math.atan2(position.x - towards.x, position.z - towards.z), 0, true)
  bot.setControlState('forward', true)
  bot.setControlState('sneak', sneak)
  bot.setControlState('jump', isCollidedHorizontally || isInWater)
  await bot.waitForTicks(1)
}

/** Walks until it is within `distance` of a place that may move, and about level with it. */
export async function approach (bot, place, distance) {
  const here = () => bot.entity.position
  let way = []
  for (let tick = 0; flatDistance(here(), place()) > distance || Math.abs(here().y - place().y) > 2; tick++) {
    assert.ok(tick < 1200, `${bot.username} is stuck at ${here()} on the way to ${place()}`)
    const hasFooting = bot.entity.onGround || bot.entity.isInWater
    if (hasFooting && (way.length === 0 || tick % 40 === 0)) way = route(bot, here().floored(), place().floored())
    way.splice(0, way.findLastIndex(cell => flatDistance(here(), centre(cell)) < 0.4) + 1)
    await stride(bot, way.length > 0 ? centre(way[0]) : place())
  }
  bot.clearControlStates()
}

/** Comes to rest wholly over one block, so that digging it out means a fall. */
export async function standOn (bot, block) {
  const spot = centre(block.offset(0, 1, 0))
  await approach(bot, () => spot, 0.5)
  for (let tries = 0; ; tries++) {
    await bot.waitForTicks(4)
    const { position, onGround, velocity } = bot.entity
    const isStill = onGround && Math.hypot(velocity.x, velocity.z) < 0.005
    if (isStill && flatDistance(position, spot) < 0.17) return
    assert.ok(tries < 200, `${bot.username} cannot settle at ${spot}, and is at ${position}`)
    if (isStill) await stride(bot, spot, { sneak: flatDistance(position, spot) < 0.4 })
    bot.clearControlStates()
  }
}
