package dev.sluice.application.port.in;

/** All that the console's pages can see and do. */
public record ConsolePorts(ApprovalDesk desk, History history, ConnectionOverview connections) {}
