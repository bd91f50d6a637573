import fc from "fast-check";

// Seeded, so that a failure here is a failure everywhere.
fc.configureGlobal({ seed: Number(process.env.TEST_SEED ?? 2026) });
