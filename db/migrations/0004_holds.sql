CREATE TABLE `feeders` (
	`kind` text NOT NULL,
	`name` text NOT NULL,
	`maker` text NOT NULL,
	`key` text NOT NULL,
	`count` integer NOT NULL,
	PRIMARY KEY(`kind`, `name`, `maker`, `key`)
) WITHOUT ROWID;
--> statement-breakpoint
INSERT INTO `feeders`
	SELECT CASE e.type WHEN 'verdict' THEN 'pair' WHEN 'scan' THEN 'scan' ELSE 'gate' END,
		coalesce(s.checker, e.gate, ''), coalesce(s.maker, ''), o.key, count(*)
	FROM events e NOT INDEXED CROSS JOIN origins o ON o.id = e.origin LEFT JOIN streams s ON s.id = e.stream
	WHERE e.type IN ('verdict', 'gate', 'approval', 'freeze', 'scan') AND NOT e.retracted GROUP BY 1, 2, 3, 4;
--> statement-breakpoint
CREATE INDEX `events_held` ON `events` (`seq`) WHERE retracted = 2;--> statement-breakpoint
ALTER TABLE `sources` ADD `repeated_without_id` integer DEFAULT 0 NOT NULL;--> statement-breakpoint
-- Until now an ingested verdict or label could displace one that was given in Dissent. Where one may have, the marks are made again.
INSERT INTO `notes` SELECT 'rebuild-owed', 'true' WHERE EXISTS (
	SELECT 1 FROM origins own_origin
	CROSS JOIN events own INDEXED BY events_by_origin ON own.origin = own_origin.id
	CROSS JOIN events other INDEXED BY events_by_proposal
		ON other.proposal_key = own.proposal_key AND other.proposal = own.proposal AND other.type = own.type
	CROSS JOIN origins other_origin ON other_origin.id = other.origin
	LEFT JOIN streams a ON a.id = own.stream LEFT JOIN streams b ON b.id = other.stream
	WHERE own_origin.import = '' AND own.type IN ('verdict', 'label') AND other_origin.import <> '' AND NOT other.retracted
		AND a.maker IS b.maker AND a.checker IS b.checker);
