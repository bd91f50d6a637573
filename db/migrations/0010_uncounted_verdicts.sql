DROP INDEX `events_by_proposal`;--> statement-breakpoint
CREATE INDEX `events_by_proposal` ON `events` (`proposal_key`,marks & 514) WHERE proposal_key IS NOT NULL;
