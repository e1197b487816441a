package dev.sluice.application.pipeline;

import dev.sluice.application.port.out.Journal;
import dev.sluice.application.port.out.JournalEntry;
import dev.sluice.domain.failure.Code;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A journal in memory, which adds what happens to it to the rig's events. */
final class MapJournal implements Journal {
    final Map<String, JournalEntry> entries = new LinkedHashMap<>();
    boolean isFull;

    private final Map<String, byte[]> contents = new HashMap<>();
    private final List<String> events;

    MapJournal(List<String> events) {
        this.events = events;
    }

    @Override
    public void keep(JournalEntry entry, byte[] bytes) {
        requireRoom();
        events.add("keep");
        entries.put(entry.id(), entry);
        contents.put(entry.id(), bytes);
    }

    @Override
    public void replace(JournalEntry entry, byte[] bytes) {
        requireRoom();
        contents.put(entry.id(), bytes);
    }

    @Override
    public Optional<JournalEntry> find(String id) {
        return Optional.ofNullable(entries.get(id));
    }

    @Override
    public Optional<byte[]> contents(String id) {
        return Optional.ofNullable(contents.get(id));
    }

    @Override
    public boolean move(JournalEntry seen, JournalEntry next) {
        requireRoom();
        events.add(next.state().name());
        return entries.replace(seen.id(), seen, next);
    }

    @Override
    public void discard(String id) {
        entries.remove(id);
    }

    @Override
    public List<JournalEntry> recent(int most) {
        return List.copyOf(entries.values()).reversed().stream().limit(most).toList();
    }

    private void requireRoom() {
        if (isFull) {
            throw Code.STATE_FAILED.refusal("The disk is full.");
        }
    }
}
