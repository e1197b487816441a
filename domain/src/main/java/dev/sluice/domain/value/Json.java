package dev.sluice.domain.value;

/** JSON text to and from the value tree. A port, because the domain has no JSON library. */
public interface Json {
    /**
     * Reads exactly one JSON value. Digits, key order and duplicate keys are kept.
     *
     * @throws dev.sluice.domain.failure.Refusal {@code bad_argument} with the position of the mistake, or {@code
     *     too_large} for nesting deeper than 200
     */
    Value parse(String text);

    /** Writes compact JSON. */
    String write(Value value);

    /** Starts an array that takes no more than this many characters in the end. */
    Items items(int mostChars);

    /** An array whose items are written as they come, which measures them and lets their trees go. */
    interface Items {
        /** Returns how many characters the item takes. One that passes the array's limit must be undone. */
        int append(Value item);

        /** Takes the last item off. */
        void undo();

        int size();

        Value.Arr finish();
    }
}
