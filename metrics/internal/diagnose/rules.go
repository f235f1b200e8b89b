package diagnose

// rule names one cause. find returns nil where the rule does not apply. Each rule has a file of its
// own, and testdata/NAME.txt holds a history that shows it and one that nearly does.
type rule[Subject any] struct {
	name string
	find func(Subject) *symptom
}

// rules are tried in order, and the first that applies wins.
type rules[Subject any] []rule[Subject]

func (list rules[Subject]) first(subject Subject) *symptom {
	for _, r := range list {
		if s := r.find(subject); s != nil {
			return s
		}
	}
	return nil
}

// survey is a rule that applies however the clusters ended, and as often as it finds something.
type survey struct {
	name string
	find func(scope) []*symptom
}

type surveys []survey

func (list surveys) all(where scope) (found []*symptom) {
	for _, s := range list {
		found = append(found, s.find(where)...)
	}
	return found
}

// rulebook holds every rule. stuck.go says which list is asked when.
type rulebook struct {
	life, lastResort, writes rules[cluster]
	upgrade                  rules[cluster]
	rollout                  rules[rollout]
	policy                   rules[policy]
	mismatch                 rules[mismatch]
	remarks                  rules[remark]
	reach, standing, asides  surveys
}

var book = rulebook{
	// All that comes before and after policies. None applies to a cluster that is up.
	life: rules[cluster]{
		{"hub-silent", hubSilent},
		{"deletion-held", deletionHeld},
		{"not-due", notDue},

		{"claim-unassigned", while(claiming, suspecting("hive-pool", claimUnassigned))},
		{"claim-outlived", while(claiming, suspecting("hive-claim", claimOutlived))},
		{"claim-status-stale", while(claiming, suspecting("hive-claim", claimStatusStale))},
		{"claim-young", while(claiming, claimYoung)},

		{"install-refused", while(installing, installRefused)},
		{"instance-invalid", while(installing, instanceInvalid)},
		{"host-error", while(installing, suspecting("baremetal", hostError))},
		{"install-failed", while(installing, installFailed)},
		{"install-missing", while(installing, suspecting("siteconfig", installMissing))},
		{"install-slow", while(installing, installSlow)},

		{"clock-nearly-expired", clockNearlyExpired},
		{"rebooting", while(away, rebooting)},
		{"clock-unsynced", while(away, clockUnsynced)},
		{"lease-skewed", while(away, leaseSkewed)},
		{"klusterlet-denied", while(away, klusterletDenied)},
		{"never-joined", while(away, suspecting("registration", neverJoined))},
		{"available-withheld", while(away, suspecting("registration", availableWithheld))},
		{"lease-lapsed", while(away, leaseLapsed)},
	},
	// An upgrade that holds up a cluster that is up.
	upgrade: rules[cluster]{
		{"dropped", dropped},
		{"group-missed", groupMissed},
		{"group-bereft", groupBereft},
		{"stage-failed", stageFailed},
		{"stage-held", stageHeld},
		{"version-refused", versionRefused},
		{"version-failing", versionFailing},
		{"version-unfinished", versionUnfinished},
		{"upgrade-outlasts-cgu", upgradeOutlastsCGU},
		{"work-unfinished", workUnfinished},
		{"preparing", preparing},
	},

	// A policy that is not Compliant at every hop, or does not stay so.
	policy: rules[policy]{
		{"template-repeated", templateRepeated},
		{"revision-stuck", revisionStuck},
		{"status-refused", statusRefused},
		{"template-unmodelled", templateUnmodelled},
		{"template-too-early", templateTooEarly},
		{"template-unresolved", templateUnresolved},
		{"template-refused", templateRefused},
		{"template-name-taken", templateNameTaken},
		{"template-unsupported", templateUnsupported},
		{"flapping", flappingPolicy},
		{"untrue", untrue},
		{"stale-hop", staleHop},
		{"dependency", dependency},
		{"awaits-turn", awaitsTurn},
		{"pending", pending},
		{"not-copied", notCopied},
		{"awaits-cgu", awaitsCGU},
		{"mismatch", deepestMismatch},
		{"violation", violation},
	},
	// One difference between a cluster and a policy. Of a policy's several, the one of the lowest rank is reported.
	mismatch: rules[mismatch]{
		{"rival", ranked(0, rival)},
		{"default-restored", ranked(0, defaultRestored)},
		{"capability-off", ranked(1, capabilityOff)},
		{"operator-blocked", ranked(1, operatorBlocked)},
		{"kind-not-brought", ranked(5, kindNotBrought)},
		{"version-not-served", ranked(1, versionNotServed)},
		{"kind-lacking", ranked(5, kindLacking)},
		{"namespace-lacking", ranked(1, namespaceLacking)},
		{"awaits-refused", ranked(1, awaitsRefused)},
		{"object-refused", ranked(1, objectRefused)},
		{"failed-beneath", ranked(1, failedBeneath)},
		{"awaits-stray", ranked(1, awaitsStray)},
		{"awaits-tuning", ranked(1, awaitsTuning)},
		{"behind-pause", ranked(2, behindPause)},
		{"awaits-trigger", ranked(2, awaitsTrigger)},
		{"operator-unsubscribed", ranked(2, operatorUnsubscribed)},
		{"version-misnamed", ranked(1, versionMisnamed)},
		{"version-assumed", ranked(4, versionAssumed)},
		{"inform-only", ranked(2, informOnly)},
		{"cgu-deleted", ranked(2, cguDeleted)},
		{"skipped-by-cgu", ranked(2, skippedByCGU)},
		{"missed-by-cgu", ranked(2, missedByCGU)},
		{"never-enforced", ranked(2, neverEnforced)},
		{"operator-ungrouped", ranked(6, operatorUngrouped)},
		{"plan-unapproved", ranked(3, planUnapproved)},
		{"status-unmodelled", ranked(4, statusUnmodelled)},
		{"unhealthy", ranked(3, unhealthy)},
		{"status-unmet", ranked(6, statusUnmet)},
		{"drawn-anew", ranked(7, drawnAnew)},
		{"revised", ranked(7, revised)},
		{"drifted", ranked(7, drifted)},
		{"nameless", ranked(8, nameless)},
		{"enforcing-failed", ranked(1, enforcingFailed)},
		{"not-mended", ranked(8, notMended)},
	},
	// A CGU that is to blame for what its policies show.
	rollout: rules[rollout]{
		{"cgu-panics", cguPanics},
		{"cgu-cannot-start", cguCannotStart},
		{"cgu-spent-blocked", cguSpentBlocked},
		{"cgu-misreads-subscription", cguMisreadsSubscription},
		{"cgu-refused", cguRefused},
		{"cgu-policy-left", cguPolicyLeft},
		{"cgu-cluster-away", cguClusterAway},
		{"cgu-not-come", cguNotCome},
		{"cgu-outlasted", cguOutlasted},
		{"cgu-not-enforcing", cguNotEnforcing},
	},
	// A cluster that is up, and on which no policy is at fault.
	lastResort: rules[cluster]{
		{"withdrawal-stuck", withdrawalStuck},
		{"no-policy", noPolicy},
		{"update-pending", updatePending},
		{"cgu-held", suspecting(talmAgent, cguHeld)},
		{"held-too-briefly", heldTooBriefly},
		{"wave-invalid", waveInvalid},
		{"no-cgu", suspecting(talmAgent, noCGU)},
		{"unexplained", unexplainedStall},
	},
	// A write that gets nowhere, and so is to blame for whatever merely waits.
	writes: rules[cluster]{
		{"etcd-full", etcdFull},
		{"write-retried", writeRetried},
	},
	reach: surveys{
		{"unreached", unreached},
		{"misconfigured", misconfigured},
		{"reach-lost", reachLost},
	},
	// Faults in themselves.
	standing: surveys{
		{"host-inspected", hostInspected},
		{"breeding", breeding},
		{"fight", fight},
		{"rewriting", rewriting},
		{"growing", growing},
		{"hot-loop", hotLoop},
		{"ended-unhealthy", endedUnhealthy},
		{"generated-refused", generatedRefused},
		{"certificate-withheld", certificateWithheld},
		{"pool-paused", poolPaused},
		{"catalog-unpullable", catalogUnpullable},
		{"not-installed", notInstalled},
	},
	// A warning, note or assumption in the history.
	remarks: rules[remark]{
		{"field-dropped", fieldDropped},
		{"key-missing", keyMissing},
		{"value-missing", valueMissing},
		{"template-random", templateRandom},
		{"entries-kept", entriesKept},
		{"package-unknown", packageUnknown},
		{"offer-doubted", offerDoubted},
		{"no-upgrade", noUpgrade},
		{"kind-assumed", kindAssumed},
		{"scenario-idle", scenarioIdle},
	},
	// What went wrong beside the rollout.
	asides: surveys{
		{"input-faulty", inputFaulty},
		{"assert-failed", assertFailed},
		{"assert-untaken", assertUntaken},
		{"user-cgu", userCGUFaulty},
		{"upgrade-overstated", upgradeOverstated},
		{"upgrade-unawaited", upgradeUnawaited},
		{"upgrade-unbound", upgradeUnbound},
		{"upgrade-idle", upgradeIdle},
		{"switched-off", switchedOff},
		{"reaches-no-node", reachesNoNode},
		{"tuning-ignored", tuningIgnored},
		{"kubelet-replaced", kubeletReplaced},
		{"disruption-premature", disruptionPremature},
		{"left-bare", leftBare},
		{"refused-aside", refusedAside},
		{"write-failing", writeFailing},
		{"superseded", superseded},
		{"queue-backed-up", queueBackedUp},
		{"etcd-filling", etcdFilling},
	},
}
