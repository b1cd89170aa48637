<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.fleetwarden</groupId>
    <artifactId>fleetwarden-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>fleetwarden-bench</artifactId>
  <description>The benchmark, the fault suite and its long form, the soak. None of it is shipped.</description>

  <dependencies>
    <dependency>
      <groupId>dev.fleetwarden</groupId>
      <artifactId>fleetwarden-bootstrap</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.fleetwarden</groupId>
      <artifactId>fleetwarden-bootstrap</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.fleetwarden</groupId>
      <artifactId>fleetwarden-application</artifactId>
      <version>${project.version}</version>
      <type>test-jar</type>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.fleetwarden</groupId>
      <artifactId>fleetwarden-testkit</artifactId>
      <version>${project.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
