package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Announcer;
import dev.sluice.application.port.out.AuditTrail;
import dev.sluice.application.port.out.Budgets;
import dev.sluice.application.port.out.Exports;
import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.Log;
import dev.sluice.application.port.out.PseudonymKey;
import dev.sluice.application.port.out.Tickets;
import dev.sluice.application.port.out.Timekeeper;
import dev.sluice.domain.value.Json;

/** The outside world, as the pipeline needs it. */
public record OutboundPorts(
        AuditTrail trail,
        Tickets tickets,
        Budgets budgets,
        Journal journal,
        Timekeeper time,
        Json json,
        Log log,
        PseudonymKey pseudonymKey,
        Exports exports,
        Announcer announcer) {}
