package dev.sluice.soak;

import dev.sluice.testing.RawSession;
import java.io.IOException;

/** A running Sluice, as a client and its operator reach it. */
interface Transport {
    RawSession server();

    /** Sends one JSON-RPC message. Whatever comes back goes to the receiver that this was made with. */
    void send(int id, String message);

    /** Sends the message that cancels the call of that id. */
    void cancel(int id, String message) throws InterruptedException;

    /** Has the saved config take over whole, as a person would. */
    void reload() throws IOException, InterruptedException;

    /** Ends the process in good order, takes its last answers, and returns its exit status. */
    int finish() throws InterruptedException;
}
