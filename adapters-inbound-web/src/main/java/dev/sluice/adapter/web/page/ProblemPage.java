package dev.sluice.adapter.web.page;

/** Why a request was not served. */
public record ProblemPage(String title, String message) implements Page {}
