<?xml version="1.0" encoding="UTF-8"?>
<!-- Names the Selenium Grid that the tests start. scripts/install-grid.sh copies its jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>leanbrowser</groupId>
  <artifactId>test-grid</artifactId>
  <version>1</version>
  <packaging>pom</packaging>
  <dependencies>
    <dependency>
      <groupId>org.seleniumhq.selenium</groupId>
      <artifactId>selenium-grid</artifactId>
      <version>4.47.0</version>
    </dependency>
  </dependencies>
</project>
