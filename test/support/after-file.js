// Test files share loaded modules, so an afterAll at the top of a helper would run for the first file alone.

const cleanUps = [];

/** Runs `cleanUp` once the current test file has ended. */
export function afterThisFile(cleanUp) {
  cleanUps.push(cleanUp);
}

export async function cleanUpAfterFile() {
  for (const cleanUp of cleanUps.splice(0)) await cleanUp();
}
