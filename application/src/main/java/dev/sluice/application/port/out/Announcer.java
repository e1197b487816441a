package dev.sluice.application.port.out;

/** How a team learns that a write waits. */
public interface Announcer {
    /** The console's page for the ticket. */
    String linkTo(String ticket);

    /** Tells the team's channel, if it has one. It neither waits nor fails. */
    void post(String text);
}
