CREATE TABLE `outbox` (
	`id` integer PRIMARY KEY NOT NULL,
	`message` text NOT NULL,
	`channel` text NOT NULL,
	`type` text NOT NULL,
	`alert` text,
	`body` text,
	`status` text NOT NULL,
	`created` integer NOT NULL,
	`due` integer NOT NULL,
	`attempts` integer DEFAULT 0 NOT NULL,
	`attempted` integer,
	`error` text
);
--> statement-breakpoint
CREATE UNIQUE INDEX `outbox_once` ON `outbox` (`message`,`channel`);--> statement-breakpoint
CREATE INDEX `outbox_waiting` ON `outbox` (`channel`,`id`) WHERE status = 'waiting';--> statement-breakpoint
CREATE INDEX `outbox_by_alert` ON `outbox` (`alert`) WHERE alert IS NOT NULL;--> statement-breakpoint
CREATE TABLE `gate_approvals` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`recorded` integer NOT NULL,
	`gate` text NOT NULL,
	`token_id` text NOT NULL,
	`action_class` text NOT NULL,
	`content_hash` text,
	`expires` integer
);
--> statement-breakpoint
CREATE INDEX `gate_approvals_in_time` ON `gate_approvals` (`gate`,`at`);--> statement-breakpoint
CREATE INDEX `gate_approvals_by_token` ON `gate_approvals` (`gate`,`token_id`,`at`);--> statement-breakpoint
CREATE TABLE `gate_daily` (
	`day` text NOT NULL,
	`gate` text NOT NULL,
	`scope` text NOT NULL,
	`decision` text NOT NULL,
	`reason` text NOT NULL,
	`action_class` text NOT NULL,
	`matchable` integer NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`gate`, `day`, `scope`, `decision`, `reason`, `action_class`, `matchable`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `gate_decisions` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`recorded` integer NOT NULL,
	`gate` text NOT NULL,
	`scope` text NOT NULL,
	`decision` text NOT NULL,
	`reason` text NOT NULL,
	`action_class` text NOT NULL,
	`matchable` integer NOT NULL,
	`token_id` text,
	`envelope` text
);
--> statement-breakpoint
CREATE INDEX `gate_decisions_in_time` ON `gate_decisions` (`gate`,`scope`,`decision`,`at`);--> statement-breakpoint
CREATE INDEX `gate_decisions_by_token` ON `gate_decisions` (`gate`,`token_id`,`at`) WHERE token_id IS NOT NULL;--> statement-breakpoint
CREATE INDEX `gate_decisions_by_envelope` ON `gate_decisions` (`envelope`,`at`) WHERE envelope IS NOT NULL;--> statement-breakpoint
CREATE TABLE `gate_freezes` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`gate` text NOT NULL,
	`frozen` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `gate_freezes_in_time` ON `gate_freezes` (`gate`,`at`);--> statement-breakpoint
CREATE TABLE `sends` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`recorded` integer NOT NULL,
	`message_id` text,
	`hashes` text NOT NULL,
	`envelope` text,
	`group_key` text,
	`set_aside` text
);
--> statement-breakpoint
CREATE INDEX `sends_in_time` ON `sends` (`at`);--> statement-breakpoint
CREATE INDEX `sends_by_group` ON `sends` (`group_key`,`at`);--> statement-breakpoint
CREATE TABLE `canaries` (
	`seq` integer PRIMARY KEY NOT NULL,
	`at` integer NOT NULL,
	`day` text NOT NULL,
	`maker` text NOT NULL,
	`checker` text NOT NULL,
	`version` text NOT NULL,
	`item` text NOT NULL,
	`truth` text NOT NULL,
	`category` text NOT NULL,
	`via` text NOT NULL,
	`counts_as` text NOT NULL,
	`committed` integer NOT NULL
);
--> statement-breakpoint
CREATE INDEX `canaries_by_pair` ON `canaries` (`maker`,`checker`,`day`,`version`,`counts_as`);--> statement-breakpoint
CREATE INDEX `canaries_by_item` ON `canaries` (`item`,`maker`,`checker`);--> statement-breakpoint
CREATE INDEX `canaries_uncommitted` ON `canaries` (`seq`) WHERE NOT committed;--> statement-breakpoint
CREATE TABLE `canary_commitments` (
	`digest` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL,
	`due` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `canary_hashes` (
	`hash` text NOT NULL,
	`canary` integer NOT NULL,
	`since` integer NOT NULL,
	PRIMARY KEY(`hash`, `canary`)
);
--> statement-breakpoint
CREATE TABLE `canary_releases` (
	`event` integer NOT NULL,
	`canary` integer NOT NULL,
	PRIMARY KEY(`event`, `canary`)
);
--> statement-breakpoint
CREATE TABLE `canary_withdrawals` (
	`item` text PRIMARY KEY NOT NULL,
	`seq` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `checker_versions` (
	`checker` text NOT NULL,
	`seq` integer NOT NULL,
	`at` integer NOT NULL,
	`version` text NOT NULL,
	PRIMARY KEY(`checker`, `seq`)
);
--> statement-breakpoint
CREATE TABLE `current_config` (
	`seq` integer PRIMARY KEY NOT NULL,
	`digest` text NOT NULL,
	`timezone` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `daily` (
	`stream` integer NOT NULL,
	`day` text NOT NULL,
	`decided` integer NOT NULL,
	`disagreed` integer NOT NULL,
	`undecided` integer NOT NULL,
	PRIMARY KEY(`stream`, `day`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `daily_marks` (
	`day` text NOT NULL,
	`stream` integer NOT NULL,
	`mark` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`day`, `stream`, `mark`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `events` (
	`seq` integer PRIMARY KEY NOT NULL,
	`type` text NOT NULL,
	`at` integer NOT NULL,
	`origin` integer,
	`retracted` integer DEFAULT false NOT NULL,
	`stream` integer,
	`proposal` text,
	`proposal_key` integer,
	`outcome` text,
	`marks` integer DEFAULT 0 NOT NULL,
	`gate` text,
	`content_hash` text,
	`token_id` text,
	`message_id` text,
	`latency_ms` integer
);
--> statement-breakpoint
CREATE INDEX `events_by_type` ON `events` (`type`,`at`);--> statement-breakpoint
CREATE INDEX `events_by_stream` ON `events` (`stream`,`at`) WHERE stream IS NOT NULL;--> statement-breakpoint
CREATE INDEX `events_notable` ON `events` (`stream`,`at`) WHERE marks >= 256;--> statement-breakpoint
CREATE INDEX `events_by_origin` ON `events` (`origin`,`at`);--> statement-breakpoint
CREATE INDEX `events_by_outcome` ON `events` (`outcome`,`at`) WHERE outcome <> 'approve';--> statement-breakpoint
CREATE INDEX `events_by_gate` ON `events` (`gate`,`at`) WHERE gate IS NOT NULL;--> statement-breakpoint
CREATE INDEX `events_by_proposal` ON `events` (`proposal_key`) WHERE proposal_key IS NOT NULL;--> statement-breakpoint
CREATE INDEX `events_by_content` ON `events` (`content_hash`) WHERE content_hash IS NOT NULL;--> statement-breakpoint
CREATE INDEX `events_by_token` ON `events` (`token_id`) WHERE token_id IS NOT NULL;--> statement-breakpoint
CREATE INDEX `events_by_message` ON `events` (`message_id`) WHERE message_id IS NOT NULL;--> statement-breakpoint
CREATE TABLE `identities` (
	`identity` text PRIMARY KEY NOT NULL
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `origins` (
	`id` integer PRIMARY KEY NOT NULL,
	`import` text NOT NULL,
	`source` text NOT NULL,
	`key` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `origins_unique` ON `origins` (`import`,`source`,`key`);--> statement-breakpoint
CREATE TABLE `streams` (
	`id` integer PRIMARY KEY NOT NULL,
	`maker` text NOT NULL,
	`checker` text NOT NULL,
	`maker_model` text NOT NULL,
	`checker_model` text NOT NULL
);
--> statement-breakpoint
CREATE UNIQUE INDEX `streams_unique` ON `streams` (`maker`,`checker`,`maker_model`,`checker_model`);--> statement-breakpoint
CREATE TABLE `drafts` (
	`seq` integer PRIMARY KEY NOT NULL,
	`id` text NOT NULL,
	`closed` integer
);
--> statement-breakpoint
CREATE UNIQUE INDEX `drafts_id_unique` ON `drafts` (`id`);--> statement-breakpoint
CREATE INDEX `drafts_waiting` ON `drafts` (`seq`) WHERE closed IS NULL;--> statement-breakpoint
CREATE INDEX `drafts_closed` ON `drafts` (`closed`) WHERE closed IS NOT NULL;--> statement-breakpoint
CREATE TABLE `disputed_approvals` (
	`stream` integer NOT NULL,
	`at` integer NOT NULL,
	`seq` integer NOT NULL,
	PRIMARY KEY(`stream`, `at`, `seq`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `disputed_content` (
	`content_hash` text NOT NULL,
	`stream` integer NOT NULL,
	`at` integer NOT NULL,
	`seq` integer NOT NULL,
	PRIMARY KEY(`content_hash`, `stream`, `at`, `seq`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `panel_daily` (
	`panel` text NOT NULL,
	`maker` text NOT NULL,
	`day` text NOT NULL,
	`marks` integer NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`panel`, `maker`, `day`, `marks`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `panel_seating` (
	`seating` text PRIMARY KEY NOT NULL
);
--> statement-breakpoint
CREATE TABLE `panel_verdicts` (
	`proposal` text NOT NULL,
	`panel` text NOT NULL,
	`maker` text NOT NULL,
	`seq` integer NOT NULL,
	`at` integer NOT NULL,
	`marks` integer NOT NULL,
	PRIMARY KEY(`proposal`, `panel`, `maker`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE INDEX `panel_verdicts_by_time` ON `panel_verdicts` (`panel`,`maker`,`at`,`marks`,`seq`);--> statement-breakpoint
CREATE TABLE `followed_counts` (
	`lineage` text NOT NULL,
	`identity` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`lineage`, `identity`)
) WITHOUT ROWID;
--> statement-breakpoint
CREATE TABLE `followed_files` (
	`id` integer PRIMARY KEY AUTOINCREMENT NOT NULL,
	`source` text NOT NULL,
	`matched` text NOT NULL,
	`path` text NOT NULL,
	`inode` text NOT NULL,
	`state` text NOT NULL,
	`lineage` text NOT NULL,
	`offset` integer NOT NULL,
	`lines` integer NOT NULL,
	`checksum` integer NOT NULL,
	`tail_checksum` integer NOT NULL,
	`verified` integer NOT NULL,
	`size` integer NOT NULL,
	`modified` real NOT NULL
);
--> statement-breakpoint
CREATE INDEX `followed_by_source` ON `followed_files` (`source`);--> statement-breakpoint
CREATE TABLE `imports` (
	`id` text NOT NULL,
	`source` text NOT NULL,
	`file` text NOT NULL,
	`format` text NOT NULL,
	`via` text NOT NULL,
	`key` text,
	`mapping` text NOT NULL,
	`status` text NOT NULL,
	`error` text,
	`host` text NOT NULL,
	`pid` integer NOT NULL,
	`started` integer NOT NULL,
	`heartbeat` integer NOT NULL,
	`progress` real NOT NULL,
	`accepted` integer NOT NULL,
	`duplicate` integer NOT NULL,
	`skipped` integer NOT NULL,
	`refused` integer NOT NULL,
	`last_event` integer,
	PRIMARY KEY(`id`, `source`)
);
--> statement-breakpoint
CREATE INDEX `imports_by_start` ON `imports` (`started`);--> statement-breakpoint
CREATE INDEX `imports_by_source` ON `imports` (`source`,`started`);--> statement-breakpoint
CREATE INDEX `imports_running` ON `imports` (`heartbeat`) WHERE status = 'running';--> statement-breakpoint
CREATE TABLE `refused_rows` (
	`id` integer PRIMARY KEY NOT NULL,
	`import` text NOT NULL,
	`source` text NOT NULL,
	`file` text NOT NULL,
	`line` integer NOT NULL,
	`cause` text NOT NULL,
	`at` integer NOT NULL,
	`digest` text NOT NULL,
	`raw` text,
	`item` text
);
--> statement-breakpoint
CREATE INDEX `refused_by_import` ON `refused_rows` (`import`);--> statement-breakpoint
CREATE INDEX `refused_by_file` ON `refused_rows` (`source`,`file`,`line`);--> statement-breakpoint
CREATE TABLE `sources` (
	`name` text PRIMARY KEY NOT NULL,
	`accepted` integer NOT NULL,
	`duplicate` integer NOT NULL,
	`skipped` integer NOT NULL,
	`refused` integer NOT NULL,
	`last_event` integer,
	`last_import` integer NOT NULL
);
--> statement-breakpoint
CREATE TABLE `ledger` (
	`seq` integer PRIMARY KEY NOT NULL,
	`leaf` text NOT NULL,
	`hash` blob NOT NULL,
	`text` text
);
--> statement-breakpoint
CREATE TABLE `notes` (
	`key` text PRIMARY KEY NOT NULL,
	`value` text NOT NULL
);
--> statement-breakpoint
CREATE TABLE `sealed` (
	`kind` text NOT NULL,
	`id` text NOT NULL,
	`value` text NOT NULL,
	`expires` integer,
	PRIMARY KEY(`kind`, `id`)
);
--> statement-breakpoint
CREATE TABLE `tree_nodes` (
	`level` integer NOT NULL,
	`position` integer NOT NULL,
	`hash` blob NOT NULL,
	PRIMARY KEY(`level`, `position`)
) WITHOUT ROWID;
