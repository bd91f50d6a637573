export interface Spot {
  x: number;
  y: number;
}

interface Box extends Spot {
  width: number;
  height: number;
}

const [CHARACTER, LINE, DOT] = [7, 12, 9];
/** Above first, then around. */
const ANGLES = [-90, -45, -135, 0, 180, 90, 45, 135].map((degrees) => (degrees * Math.PI) / 180);
const DISTANCES = [13, 24, 36, 50];

/**
 * The centre of each point's label, in pixels: the nearest place inside `area` that covers no point and no earlier label.
 * Null where there is none, since an unreadable label is worse than a missing one.
 */
export function placeLabels(points: readonly (Spot & { text: string })[], area: Box): (Spot | null)[] {
  const taken: Box[] = points.map(({ x, y }) => ({ x, y, width: DOT, height: DOT }));
  const isFree = (box: Box) =>
    box.x - box.width / 2 >= area.x &&
    box.x + box.width / 2 <= area.x + area.width &&
    box.y - box.height / 2 >= area.y &&
    box.y + box.height / 2 <= area.y + area.height &&
    taken.every(
      (other) =>
        Math.abs(other.x - box.x) >= (other.width + box.width) / 2 ||
        Math.abs(other.y - box.y) >= (other.height + box.height) / 2,
    );
  return points.map(({ x, y, text }) => {
    const size = { width: CHARACTER * text.length + 4, height: LINE };
    const box = DISTANCES.flatMap((distance) =>
      ANGLES.map((angle) => ({ x: x + distance * Math.cos(angle), y: y + distance * Math.sin(angle), ...size })),
    ).find(isFree);
    if (!box) return null;
    taken.push(box);
    return { x: box.x, y: box.y };
  });
}
