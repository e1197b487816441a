package dev.sluice.application.port.in;

import dev.sluice.application.answer.Answer;
import dev.sluice.domain.failure.Refusal;
import dev.sluice.domain.guard.Request;
import dev.sluice.domain.guard.Tool;

/** The one way in, for every transport and command. */
public interface ToolCalls {
    /** Answers a call. It never throws, and every exit is audited. */
    Answer answer(Request request, Caller caller);

    /** Answers, and audits, a call whose arguments could not be read. */
    Answer refuse(Tool tool, Refusal refusal, Caller caller);

    Connections connections();

    /** Takes notice of a changed config, as every call does by itself. */
    default void catchUp() {}

    /** Runs the listener after each change to {@link #connections}. */
    default void onChange(Runnable listener) {}
}
