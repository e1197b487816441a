package dev.sluice.application.port.out;

/**
 * What a person said in a terminal or in the console.
 *
 * @param by their {@code Identity.id}
 * @param comment their words for the model; empty for none
 */
public record TicketDecision(String ticket, Proposal shown, boolean approved, String by, String comment) {}
